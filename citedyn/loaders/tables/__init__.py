"""Reading tables: compressed files, delimited text, Parquet, workbooks and DataFrames."""
