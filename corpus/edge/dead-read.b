A read whose value is never used still consumes a byte
,[-],[-]+,>,[-]<.,.
