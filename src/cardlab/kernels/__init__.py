"""How Numba's compiled functions are kept between processes, and handed to other machines."""
