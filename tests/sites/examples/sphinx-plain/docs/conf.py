project = "Example"
extensions = ["myst_parser"]
