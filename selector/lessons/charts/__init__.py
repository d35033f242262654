"""The pictures of the labs, one module to a lesson."""
