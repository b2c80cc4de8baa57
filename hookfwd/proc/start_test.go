package proc

import (
	"encoding/binary"
	"os"
	"testing"
	"time"

	"github.com/matryer/is"
)

func TestStartsDiffer(t *testing.T) {
	const mac, filetime = "Sat Jan  2 13:00:00 2027", "134433684001234567"
	for _, c := range []struct {
		system, a, b string
		want         bool
	}{
		{"linux", "218862", "218862", false},
		{"linux", "218862", "218863", true},
		{"linux", "218862", mac, false},
		{"linux", "", "218862", false},
		{"darwin", mac, mac + "    \n", false},
		{"darwin", mac, "Sat Jan 2 13:00:01 2027", false},
		{"darwin", mac, "Sat Jan  2 13:00:02 2027", true},
		{"darwin", mac, "Tue Jan 12 13:00:00 2027", true},
		{"darwin", mac, "Sa  2 Jan 14:00:00 2027", false}, // another locale
		{"darwin", mac, "", false},
		{"windows", filetime, "134433684001234560", false}, // rounded to microseconds
		{"windows", filetime, "134433684031234567", true},
		{"windows", filetime, "639344916001234567", false}, // .NET ticks
		{"windows", filetime, "218862", false},
		{"windows", filetime, "filetime:1798894800123456700", false},
		{"freebsd", "1", "2", false},
	} {
		if got := startsDiffer(c.system, c.a, c.b); got != c.want {
			t.Errorf("startsDiffer(%s, %q, %q) = %v", c.system, c.a, c.b, got)
		}
	}
	start, _ := startTime("windows", filetime)
	is.New(t).Equal(start.UTC().Format(time.RFC3339Nano), "2027-01-02T13:00:00.1234567Z")
}

func TestParseKinfoProc(t *testing.T) {
	is, record := is.New(t), make([]byte, 648)
	binary.LittleEndian.PutUint64(record, 1798894800)
	binary.LittleEndian.PutUint32(record[40:], 77)
	start, alive, ok := parseKinfoProc(record, 77)
	is.Equal([]any{start, alive, ok}, []any{"Sat Jan  2 13:00:00 2027", true, true})
	record[36] = 5
	_, alive, _ = parseKinfoProc(record, 77)
	is.True(!alive) // a zombie
	_, _, ok = parseKinfoProc(record[:0], 77)
	is.True(!ok) // the answer for a pid that is not in use
}

func TestThisProcessHasAStartAndAnAge(t *testing.T) {
	is, pid := is.New(t), os.Getpid()
	is.True(Start(pid) != "" && Alive(pid, Start(pid)))
	age, known := Age(pid)
	is.True(known && age > -time.Second && age < time.Hour)
}
