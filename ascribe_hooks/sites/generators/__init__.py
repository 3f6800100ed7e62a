"""One module a generator. Each is listed in `sites/recognition.py`."""
