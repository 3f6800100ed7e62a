"""The ways of naming a target that several layouts share. Each is a `Syntax`."""

from ascribe_hooks.core.syntax import Syntax

# What every layout of ordinary pages reads, beside its own kind of link.
COMMON: tuple[type[Syntax], ...] = ()
