"""Where work runs: warm local processes or a Dask cluster, and the jobs that use them."""
