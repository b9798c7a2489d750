package config

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// set checks a value, of a type that TOML decodes to, and stores it.
func (k Key) set(c *Config, value any) error {
	switch field := k.field(c).(type) {
	case *string:
		text, ok := value.(string)
		if !ok {
			return k.wrongType(value)
		}
		*field = text
	case *bool:
		on, ok := value.(bool)
		if !ok {
			return k.wrongType(value)
		}
		*field = on
	case *int:
		n, err := k.number(value)
		*field = int(n)
		return err
	case *time.Duration:
		n, err := k.number(value)
		*field = time.Duration(n) * time.Millisecond
		return err
	case *[]string:
		var err error
		*field, err = k.list(value)
		return err
	}
	return nil
}

func (k Key) number(value any) (int64, error) {
	n, ok := value.(int64)
	switch {
	case !ok:
		return 0, k.wrongType(value)
	case n < k.min:
		return 0, fmt.Errorf("%s must be at least %d, not %d", k.Name, k.min, n)
	case n > k.max:
		return 0, fmt.Errorf("%s must be at most %d, not %d", k.Name, k.max, n)
	}
	return n, nil
}

// list drops blank items, so that "" switches off a hook from an earlier layer.
func (k Key) list(value any) ([]string, error) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var list []string
	for _, item := range items {
		text, ok := item.(string)
		if !ok {
			return nil, k.wrongType(item)
		}
		if strings.TrimSpace(text) != "" {
			list = append(list, text)
		}
	}
	return list, nil
}

func (k Key) wrongType(value any) error {
	found := fmt.Sprint(value)
	switch value := value.(type) {
	case string:
		found = fmt.Sprintf("the string %.60q", value)
	case float64:
		found = "a number with a fraction or an exponent"
	case []any:
		found = "a list"
	case map[string]any:
		found = "a table"
	}
	return fmt.Errorf("%s takes a %s, not %s", k.Name, k.Type, found)
}

// format writes the key's value in c as TOML would, and a table as a summary.
func (k Key) format(c *Config) string {
	switch field := k.field(c).(type) {
	case *string:
		return strconv.Quote(*field)
	case *bool:
		return strconv.FormatBool(*field)
	case *int:
		return strconv.Itoa(*field)
	case *time.Duration:
		return strconv.FormatInt(field.Milliseconds(), 10)
	case *[]string:
		return formatList(*field)
	default:
		return formatList(summarizeTable(field))
	}
}

func formatList(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = strconv.Quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
