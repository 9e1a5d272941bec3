"""Reading and writing video, images, sheets, HDF5, models and result tables."""
