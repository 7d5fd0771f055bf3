package corpus

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// uniqueNames names each program by the end of its path. While several share a
// name, each of them moves on to its next longer one.
func uniqueNames(programs []program) []string {
	names := make([]string, len(programs))
	paths := make([][]string, len(programs))
	depths := make([]int, len(programs))
	keepExt := make([]bool, len(programs))
	for i, p := range programs {
		paths[i], depths[i] = elements(p.path), p.depth
	}
	for {
		owners := map[string][]int{}
		for i, path := range paths {
			names[i] = strings.Join(path[max(0, len(path)-depths[i]):], "/")
			if !keepExt[i] {
				file := path[len(path)-1]
				names[i] = strings.TrimSuffix(names[i], file) + stem(file)
			}
			owners[names[i]] = append(owners[names[i]], i)
		}
		changed := false
		for _, group := range owners {
			if len(group) == 1 {
				continue
			}
			folder := filepath.Dir(programs[group[0]].path)
			siblings := !slices.ContainsFunc(group, func(i int) bool { return filepath.Dir(programs[i].path) != folder })
			for n, i := range group {
				switch {
				case !siblings && depths[i] < len(paths[i]):
					depths[i]++
				case !keepExt[i]:
					keepExt[i] = true
				case n > 0: // the same path on two volumes
					paths[i][len(paths[i])-1] += "-" + strconv.Itoa(n+1)
				default:
					continue
				}
				changed = true
			}
		}
		if !changed {
			return names
		}
	}
}

// elements splits the absolute form of a path into its folders and its file.
func elements(path string) []string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	path = strings.TrimPrefix(path, filepath.VolumeName(path))
	return strings.Split(strings.TrimLeft(filepath.ToSlash(path), "/"), "/")
}
