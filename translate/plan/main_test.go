package plan_test

import (
	"testing"

	"askproxy/internal/dbserver"
)

func TestMain(m *testing.M) { dbserver.Main(m) }
