"""The products and sums over links, against plain arithmetic on copies of the vectors."""

import pytest
import torch

from citedyn.platform.models.ccm import vectors
from citedyn.platform.models.ccm.blocks import Block

# Empty rows at both ends, rows that end where a piece does, and a hub.
LENGTHS = [[0, 3, 0, 253, 256, 0, 0, 1500, 1, 0], [0, 0], [1], [9, 0, 5]]


def links(lengths, device):
    """Far more links than partners, so that they repeat, in no order."""
    generator, lengths = torch.Generator().manual_seed(0), torch.tensor(lengths)
    rows, table = (torch.randn(size, 5, generator=generator) for size in (len(lengths), 7))
    partners = torch.randint(7, (int(lengths.sum()),), generator=generator).int()
    starts = torch.cat([torch.zeros(1), lengths.cumsum(0)]).int()
    owners = torch.repeat_interleave(lengths)
    return (part.to(device) for part in (rows, table, starts, partners, owners))


@pytest.mark.parametrize("lengths", LENGTHS)
def test_paired_products_allow_repeated_and_unsorted_partners(lengths, any_device, monkeypatch):
    monkeypatch.setattr(vectors, "_PAIRS_AT_ONCE", 1000)
    rows, table, starts, partners, owners = links(lengths, any_device)
    found = vectors.paired_products(rows, table, starts, partners)
    assert torch.allclose(found, (rows[owners] * table[partners]).sum(1), atol=1e-5)


@pytest.mark.parametrize("lengths", LENGTHS)
def test_a_block_adds_up_every_neighbour_once(lengths, any_device):
    rows, table, starts, partners, owners = links(lengths, any_device)
    weights = torch.linspace(0, 1, len(partners), device=any_device)
    found = Block(slice(len(rows)), starts, partners, partners).add_up(table, partners, weights)
    expected = torch.zeros_like(rows).index_add_(0, owners, table[partners] * weights[:, None])
    assert torch.allclose(found, expected, atol=1e-2)
