project = "Example"
extensions = ["myst_nb", "sphinxext.rediraffe"]
nb_execution_mode = "off"
myst_heading_anchors = 3
rediraffe_redirects = {"old.md": "guide/setup.md"}
