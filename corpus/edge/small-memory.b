Stays well inside a small memory limit
,[-[->+<]+>]<[<]>.
