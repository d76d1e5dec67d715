package sweep

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// slurm runs one of Slurm's commands and returns its output.
func slurm(ctx context.Context, command string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, command, args...)
	// A user's filters for squeue would hide queued jobs.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SQUEUE_") })
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	switch {
	case err == nil:
		return string(out), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("this machine has no Slurm: %w", err)
	}
	return "", fmt.Errorf("%s: %w: %s", command, err, bytes.TrimSpace(complaint.Bytes()))
}

var arraySetting = regexp.MustCompile(`\b(?:MaxArraySize|max_array_tasks)\s*=\s*(\d+)`)

// arrayLimit returns the most tasks that the cluster takes in one array.
func arrayLimit(ctx context.Context) (int, error) {
	settings, err := slurm(ctx, "scontrol", "show", "config")
	if err != nil {
		return 0, err
	}
	limit := MaxJobs
	for _, match := range arraySetting.FindAllStringSubmatch(settings, -1) {
		if n, err := strconv.Atoi(match[1]); err == nil {
			limit = min(limit, n)
		}
	}
	if limit == 0 {
		return 0, errors.New("this cluster does not allow job arrays")
	}
	return limit, nil
}

var queueLine = regexp.MustCompile(`(?m)^(aas-[0-9a-f]+) (\d+)$`)

// tooMany matches what sbatch says of an array with more tasks than the user may queue.
var tooMany = regexp.MustCompile(`MaxSubmitJob|GrpSubmitJob|job submit limit|Invalid job array specification`)

const clusterSuffix = ".cluster"

// readQueue lists the user's tasks, here and on every other cluster that dir has been sent to.
func readQueue(ctx context.Context, dir string) (string, error) {
	scopes := [][]string{nil}
	entries, err := os.ReadDir(filepath.Join(dir, slurmFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	for _, entry := range entries {
		if cluster, ok := strings.CutSuffix(entry.Name(), clusterSuffix); ok {
			scopes = append(scopes, []string{"--clusters=" + cluster})
		}
	}
	var queue strings.Builder
	for _, scope := range scopes {
		tasks, err := slurm(ctx, "squeue", append(scope, "--me", "--all", "--array", "--noheader", "--format=%j %K")...)
		if err != nil {
			return "", err
		}
		queue.WriteString(tasks)
	}
	return queue.String(), nil
}

// queued returns the job folders of dir that wait or run in the user's queue.
func queued(ctx context.Context, dir string) (map[string]bool, error) {
	queue, err := readQueue(ctx, dir)
	if err != nil {
		return nil, err
	}
	folders, lists := map[string]bool{}, map[string][]string{}
	for _, match := range queueLine.FindAllStringSubmatch(queue, -1) {
		name := match[1]
		if _, ok := lists[name]; !ok {
			text, err := os.ReadFile(filepath.Join(dir, listFile(name)))
			if err != nil && !errors.Is(err, fs.ErrNotExist) { // another directory's array has no list here
				return nil, err
			}
			lists[name] = strings.Split(string(text), "\n")
		}
		if task, err := strconv.Atoi(match[2]); err == nil && task < len(lists[name]) {
			for folder := range strings.FieldsSeq(lists[name][task]) {
				folders[folder] = true
			}
		}
	}
	return folders, nil
}

// InSlurm returns the job folders of a study that Slurm holds; none if it was never sent there, or Slurm does not answer.
func InSlurm(dir string) map[string]bool {
	if _, err := os.Stat(filepath.Join(dir, slurmFolder)); err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	folders, _ := queued(ctx, dir)
	return folders
}
