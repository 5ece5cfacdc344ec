"""The steps of `train_extractor.py`."""
