A counting loop that prints is not a multiplication
,[->++.<]
