"""Documentation sites, as their generators build them."""
