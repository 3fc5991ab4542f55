package job

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rowcall/rowcall/internal/model/media"
	"github.com/rowcall/rowcall/internal/names"
	"github.com/rowcall/rowcall/internal/words"
)

// Access returns what the job lets its cells name.
func (j *Job) Access() media.Access { return media.Access{Folder: j.Folder, Hosts: j.Hosts} }

// ReadsFiles reports whether the model gets what some column's cells name.
func (j *Job) ReadsFiles() bool { return len(j.Files) > 0 }

func readFolder(v value) (string, error) {
	folder, err := v.label()
	if err != nil {
		return "", err
	}
	switch _, inDrive := media.FolderInDrive(folder); {
	case inDrive:
	case !v.cell.IsZero():
		return "", v.errorf("files.folder_in_tab", "the folder of a job in a spreadsheet must be in Google Drive; open the folder there, and copy its link from the address bar")
	case anyURL.MatchString(folder), googleURL.MatchString(folder):
		return "", v.errorf("files.not_folder", "%s is not the link of a folder in Google Drive; open the folder there, and copy its link from the address bar", quote(folder))
	}
	return folder, nil
}

func readHosts(v value) (hosts []string, err error) {
	if !v.cell.IsZero() {
		return nil, v.errorf("files.hosts_in_tab", "a job in a spreadsheet reads only public web sites, so it takes no hosts; clear the cell")
	}
	for _, item := range v.members() {
		host, err := item.label()
		if err != nil {
			return nil, err
		}
		if !media.ValidHost(host) {
			return nil, item.errorf("files.not_host", "%s is not a host; give a name and perhaps a port, such as wiki.corp:8080, with no http:// and no path", quote(host))
		}
		hosts = append(hosts, host)
	}
	return hosts, nil
}

// checkFiles holds files, folder and hosts against the prompt.
func (j *Job) checkFiles(t *Template, given map[string]*value) error {
	if !j.ReadsFiles() && (j.Folder != "" || len(j.Hosts) > 0) {
		key := "folder"
		if j.Folder == "" {
			key = "hosts"
		}
		return given[key].errorf("files.none_listed", "%s has no effect, as no column is read as files; list the column of links or paths in files, or remove %[1]s", key)
	}
	for _, column := range j.Files {
		switch input, known := t.positions[names.Fold(column)]; {
		case known && slices.Contains(t.system.inputs, input):
			return given["files"].errorf("files.in_system", "the system text cannot hold files; move {{%s}} to the prompt", column)
		case known && t.prompt.block != nil && input < t.prompt.block.shared && slices.Contains(t.prompt.block.row.inputs, input):
			return given["files"].errorf("files.in_each_row", "{{%s}} is among the lines that are repeated for each of a group's rows, so its files would be too; move it to a line above or below them", column)
		case !known || !slices.Contains(t.prompt.inputs, input):
			return given["files"].errorf("files.not_in_prompt", "the column %s is read as files, but the prompt does not name it; put {{%s}} where its files should go", quote(column), column)
		}
	}
	return nil
}

var fileName = regexp.MustCompile(`(?i)^(\S+://\S+|\[.*\]\(\S+\)|.*\.(png|jpe?g|webp|hei[cf]|pdf|mp3|wav|m4a|aac|ogg|flac|txt|html?))$`)

// checkExampleFile refuses an example that would teach the model to answer from a file's name alone.
func (t *Template) checkExampleFile(input int, text string, v value) error {
	if t.IsFiles(input) && fileName.MatchString(strings.TrimSpace(text)) {
		return v.errorf("files.in_example", "an example's files are not read; under %s, write what the file says in place of its link or path", quote(t.inputs[input]))
	}
	return nil
}

// folderBeside makes a local folder absolute, starting from the job file's.
func folderBeside(jobFile, folder string) (string, error) {
	if _, inDrive := media.FolderInDrive(folder); inDrive || folder == "" || filepath.IsAbs(folder) {
		return folder, nil
	}
	folder, err := filepath.Abs(filepath.Join(filepath.Dir(jobFile), folder))
	if err != nil {
		return "", badJob("files.no_working_folder", "%s; give folder as a full path", words.Of(err))
	}
	return folder, nil
}
