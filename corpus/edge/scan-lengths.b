Scans of every length from 1 to 140
>,[[<]>[>]<.>,]
