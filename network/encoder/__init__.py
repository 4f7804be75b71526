"""Turns texts into unit vectors whose dot product says how close they are in meaning."""

from network.encoder.store import ModelUnavailableError
from network.encoder.vectors import DIMENSIONS, Vector, encode, encoder_name

__all__ = ["DIMENSIONS", "ModelUnavailableError", "Vector", "encode", "encoder_name"]
