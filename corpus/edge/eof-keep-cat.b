Copies input until a read leaves the cleared cell alone
,[.[-],]
