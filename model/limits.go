package model

// Limits on a model. A file past any of them is refused with an error that matches [ErrLimit].
const (
	MaxFileSize   = 1<<31 - 1 // bytes in a file
	MaxNesting    = 64        // objects and arrays inside one another
	MaxText       = 1 << 24   // bytes in a name or an attribute
	MaxDepth      = 4096      // splits on a path through a tree
	MaxFeatures   = 1 << 24   // columns
	MaxListed     = 1 << 20   // columns that have a name or a type
	MaxOutputs    = 1 << 16   // classes, targets or alphas
	MaxCategories = 1 << 24   // codes of a feature; float32 holds no larger whole numbers exactly
)
