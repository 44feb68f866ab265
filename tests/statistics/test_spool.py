"""A spool gives back what it was given, wherever it had room for it."""

import pytest

from tfidf_cli import TfidfError
from tfidf_cli.statistics.spool import Spool

ITEMS = [bytes([number]) * 1000 for number in range(40)]


def filled(folder, bytes_in_memory):
    spool = Spool(str(folder), bytes_in_memory)
    for item in ITEMS:
        spool.append(item, len(item))
    return spool


@pytest.mark.parametrize(("bound", "is_in_memory"), [(1, False), (10_000, False), (50_000, True)])
def test_items_come_back_in_order(tmp_path, bound, is_in_memory):
    spool = filled(tmp_path, bound)
    assert (list(spool), spool.is_in_memory) == (ITEMS, is_in_memory)
    assert not list(tmp_path.iterdir())


def test_without_a_disk_it_keeps_more_in_memory_but_not_everything(tmp_path):
    assert list(filled(tmp_path / "missing", 10_000)) == ITEMS
    with pytest.raises(TfidfError, match=r"cannot write a temporary file in .*missing"):
        filled(tmp_path / "missing", 2000)


def test_a_disk_that_fills_up_in_the_middle_of_an_item_loses_nothing(tmp_path):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5500, limits[1]))
    try:
        items = list(filled(tmp_path, 10_000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert items == ITEMS
