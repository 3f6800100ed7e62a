"""The former name of `Resolver`, which the loose syntaxes still use."""

from ascribe_hooks.sites.resolver import Resolver

Lookup = Resolver
