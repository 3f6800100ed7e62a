"""The ways of naming a target that several layouts share. Each is a `Syntax`."""
