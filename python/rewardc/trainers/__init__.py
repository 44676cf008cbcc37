"""The adapters, with a folder for each trainer. The files here are shared among them."""
