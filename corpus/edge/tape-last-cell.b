Uses both end cells of a strict tape
,>>>>>>>>>,.[-<<<<<<<<<+>>>>>>>>>]<<<<<<<<<.
