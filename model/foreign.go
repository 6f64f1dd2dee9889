package model

import (
	"strings"
	"unicode/utf8"

	"github.com/xgeval/xgeval/internal/refusal"
)

// headSize is enough of a file to tell what it is.
const headSize = 512

// What people mistake for a model, and the way to a file that loads.
const (
	save = `save_model("model.json")`

	isDump = "this is a tree dump from dump_model or get_dump, which lacks the base score and the objective: " +
		"save the model with " + save + " instead"
	isConfig = "this is a training configuration from save_config, which holds no trees: " +
		"save the model with " + save + " instead"
	isPickle = "this is a Python pickle or joblib file: load it in Python, and call " + save +
		" on the XGBoost model in it"
	isLegacy   = "this is a model in XGBoost's legacy binary format: load it with XGBoost 1.0 to 3.0, and call " + save
	isLightGBM = "this is a LightGBM model, and only XGBoost's are read: train with XGBoost, and call " + save
	isCatBoost = "this is a CatBoost model, and only XGBoost's are read: train with XGBoost, and call " + save
	isR        = `this is an R data file: load it in R, and call xgb.save(model, "model.json")`
	isPacked   = " file: unpack it first; if it holds a pickle, a joblib file or R data, load that and call " + save
	isTable    = "this looks like a table of data (CSV, TSV or Parquet): name the model file here, as written by " + save
	isOther    = "this is not an XGBoost model in JSON or UBJSON: save one with " + save
)

var signatures = [...]struct{ prefix, verdict string }{
	{"binf", isLegacy}, {"bs64", isLegacy}, {"CONFIG-offset:", isLegacy},
	{"booster[", isDump}, {"0:[", isDump}, {"0:leaf=", isDump}, {"digraph", isDump},
	{"\x80\x02", isPickle}, {"\x80\x03", isPickle}, {"\x80\x04", isPickle}, {"\x80\x05", isPickle},
	{"ccopy_reg", isPickle}, {"ZF0x", isPickle},
	{"\x78\x01", isPickle}, {"\x78\x5e", isPickle}, {"\x78\x9c", isPickle}, {"\x78\xda", isPickle}, // joblib's zlib
	{"tree\n", isLightGBM}, {"tree\r\n", isLightGBM},
	{"CBM1", isCatBoost},
	{"X\n\x00", isR}, {"RDX", isR},
	{"PAR1", isTable},
	{"\x1f\x8b", "this is a gzip" + isPacked},
	{"PK\x03\x04", "this is a zip" + isPacked},
	{"BZh", "this is a bzip2" + isPacked},
	{"\xfd7zXZ", "this is an xz" + isPacked},
	{"\x28\xb5\x2f\xfd", "this is a zstd" + isPacked},
	{"\x04\x22\x4d\x18", "this is an lz4" + isPacked},
	{"version https://git-lfs", "this is a Git LFS pointer: fetch the model itself with git lfs pull"},
	{"<", "this is HTML or XML, such as a download page or PMML: use the file written by " + save},
}

// foreignKeys are keys that give away another kind of JSON when they stand at the top level.
var foreignKeys = [...]struct{ key, verdict string }{
	{"nodeid", isDump},
	{"max_feature_idx", isLightGBM},
	{"oblivious_trees", isCatBoost},
}

// checkFormat refuses a file that does not begin as a model does, and says what it is instead.
func checkFormat(head string) error {
	if verdict := identify(head); verdict != "" {
		return refusal.New(ErrFormat, "%s", verdict)
	}
	return nil
}

func identify(head string) string {
	for _, s := range signatures {
		if strings.HasPrefix(head, s.prefix) {
			return s.verdict
		}
	}
	text := strings.TrimLeft(head, " \t\r\n")
	line, _, _ := strings.Cut(text, "\n")
	switch {
	case isUnsignedLegacy(head):
		return isLegacy
	case text == "" && len(head) < headSize:
		return "the file is empty: save the model with " + save
	case text == "" || text[0] == '{':
		return ""
	case text[0] == '[' && (strings.Contains(text, "nodeid") || strings.Contains(text, `"0:`)):
		return isDump
	case text[0] != '[' && strings.ContainsAny(line, ",;\t") && utf8.ValidString(line):
		return isTable
	}
	return isOther
}

// isUnsignedLegacy recognises the binary format up to 1.0, which has no signature and may begin
// with any byte: a header that ends in reserved zeros, then the objective's and the booster's name.
func isUnsignedLegacy(head string) bool {
	const reserved, names = 72, 136
	if len(head) < names || strings.Trim(head[reserved:names], "\x00") != "" {
		return false
	}
	head = head[names:]
	return strings.Contains(head, "gbtree") || strings.Contains(head, "gblinear") || strings.Contains(head, "dart")
}
