"""A generator of random pipelines, and the means to check and shrink them. See docs/testing.md."""
