"""Searching and paging a list."""

from collections.abc import Callable, Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet

PER_PAGE = 20
SEARCH_WORDS = 10


def containing(search: str, *fields: str) -> Q:
    """Every word is in one of the fields."""
    condition = Q()
    for word in search.replace("\0", " ").split()[:SEARCH_WORDS]:
        condition &= Q(*((f"{field}__icontains", word) for field in fields), _connector=Q.OR)
    return condition


def page_of(rows: QuerySet[Any], number: str | None, describe: Callable[[list[Any]], Sequence[Any]]) -> Page[Any]:
    """Any number gives a page: the first, or the last."""
    page = Paginator(rows, PER_PAGE).get_page(number)
    page.object_list = describe(list(page.object_list))
    return page
