Moving off a strict tape is no error; nor is halting there
,<<<>>>.>>>>>>>>><<<<<<+.>>
