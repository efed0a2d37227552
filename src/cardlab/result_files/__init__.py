"""Reading the files of results that `rate` takes."""
