# One model of firms.csv for each estimator, as fits.R fits it.
ordered_logit:
  estimator: ordered_logit
  formula: C(rating, levels=['low', 'fair', 'good', 'high']) ~ x + d
ordered_probit:
  estimator: ordered_probit
  formula: C(rating, levels=['low', 'fair', 'good', 'high']) ~ x + d
multinomial: {estimator: multinomial, formula: mode ~ x + d, base: car}
negative_binomial: {estimator: negative_binomial, formula: visits ~ x + d, offset: exposure}
tobit: {estimator: tobit, formula: y ~ x + d, lower: 0, upper: 3}
fractional_logit: {estimator: fractional_logit, formula: "min(max(y / 3, 0), 1) ~ x + d"}
fractional_probit: {estimator: fractional_probit, formula: "min(max(y / 3, 0), 1) ~ x + d"}
conditional_logit: {estimator: conditional_logit, formula: chosen ~ x + d, group: firm}
heckman: {estimator: heckman, formula: wage ~ x + d, selection: works ~ x + z1}
random_effects: {estimator: random_effects, formula: y ~ x + d + size}
between: {estimator: between, formula: y ~ x + d + size}
first_difference: {estimator: first_difference, formula: y ~ x + d}
liml: {estimator: liml, formula: "y ~ x + [p ~ z1 + z2 + z3]"}
gmm: {estimator: gmm, formula: "y ~ x + [p ~ z1 + z2 + z3]"}
