A strict tape of one cell
,+.[-]+.
