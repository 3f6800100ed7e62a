"""The former name of `resolver_in`, which `file_links.py` still uses."""

from ascribe_hooks.sites import resolver_in

lookup_in = resolver_in
