Skipped loops whose bodies reach off a strict tape
,[-<+>][>>>>>+<<<<<-][<][>>>>>>>>]+.
