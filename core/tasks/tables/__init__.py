"""Tables as people save them, read into typed columns. Importing these modules imports Polars."""
