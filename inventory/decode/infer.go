package decode

import "context"

// Generated code cannot name an argument type that is unexported or anonymous.
// These functions return its zero value from the handler's signature instead.

// Input returns the zero arguments of a handler.
func Input[In, Out any](func(context.Context, In) (Out, error)) (in In) { return in }

// InputWithRequest returns the zero arguments of a handler that takes the request.
func InputWithRequest[Request, In, Out any](func(context.Context, Request, In) (Out, error)) (in In) {
	return in
}

// InputOfSDK returns the zero arguments of a handler in the SDK's typed shape.
func InputOfSDK[Request, In, Result, Out any](func(context.Context, Request, In) (Result, Out, error)) (in In) {
	return in
}
