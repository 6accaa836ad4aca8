package kernel

// Weights undoes NewDense, up to rounding. The rows and their number keep their padding.
func (d *Dense) Weights() []float32 {
	words := len(d.Words) / len(d.Bias)
	inputs := words * wordValues
	weights := make([]float32, len(d.Bias)*inputs)
	for output, scale := range d.Scales {
		row, panel := weights[output*inputs:], d.Words[output/panelOutputs*panelOutputs*words+output%panelOutputs:]
		for i := range words {
			for b := range wordValues {
				row[b*words+i] = scale * float32(int8(panel[i*panelOutputs]>>(8*b)))
			}
		}
	}
	return weights
}
