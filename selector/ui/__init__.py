"""Shared Streamlit pieces. Nothing else in the package imports Streamlit."""
