"""States, changes, collections and the engine. Nothing here knows a layout, a syntax or a site by name."""
