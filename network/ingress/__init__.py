"""The development ingress."""
