package conformance

var suites = []suite{
	{"documented vectors", replayFile("documented_vectors.json")},
	{"XGBoost's metrics", replayFile("metrics.json")},
	{"scikit-learn's metrics", replayFile("sklearn.json")},
	{"exact arithmetic", replayFile("accuracy.json")},
	{"same bits", compareBits},
	{"same errors", compareErrors},
	{"XGBoost's models", replayModels},
	{"random forests", compareForests},
}
