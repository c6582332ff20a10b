"""The models that the thesis published, beside the figures that it gives for them."""
