The amount added changes on every trip
,[[->+>+<<]>[-<+>]<-]>>.
