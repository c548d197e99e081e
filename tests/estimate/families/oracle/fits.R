# Reference values for test_against_r.py. Run in this folder: Rscript fits.R
# Estimates are the packages' own. Where a package has no robust errors or observed information,
# they come from numerical derivatives of a likelihood that is written out here.
suppressMessages(for (name in c("MASS", "nnet", "ordinal", "survival", "AER", "plm", "numDeriv"))
  library(name, character.only = TRUE))
firms <- read.csv("firms.csv", na.strings = "")
complete <- function(...) firms[complete.cases(firms[c(...)]), ]
kept <- c()
keep <- function(model, ...) {
  values <- c(...)
  kept[paste(model, "all", names(values), sep = "/")] <<- values
}
keep_terms <- function(model, terms, b, v) {
  keep(model, setNames(b, paste0(terms, "/estimate")), setNames(sqrt(diag(v)), paste0(terms, "/se")))
}
keep_delta <- function(model, name, f, b, v) {
  keep_terms(model, name, f(b), t(grad(f, b)) %*% v %*% grad(f, b))
}
by_cluster <- function(scores, cluster) {
  sums <- rowsum(scores, cluster)
  crossprod(sums) * nrow(sums) / (nrow(sums) - 1)
}

# `estimate(weights)` fits the model, and `loglik(b)` gives each unit's log-likelihood.
keep_likelihood <- function(model, terms, estimate, loglik, w, cluster) {
  for (weighted in c(TRUE, FALSE)) {
    weights <- if (weighted) w else rep(1, length(w))
    b <- unname(estimate(weights))
    bread <- solve(-hessian(function(b) sum(weights * loglik(b)), b, method.args = list(d = 0.02)))
    scores <- weights * jacobian(loglik, b)
    name <- paste0(model, if (weighted) "_weighted")
    scale <- if (model == "tobit") mean(weights) else 1  # Stata's tobit takes analytic weights
    keep_terms(name, terms, b, bread * scale)
    keep(name, loglik = sum(weights * loglik(b)) / scale)
    robust <- bread %*% by_cluster(scores, seq_along(w)) %*% bread
    keep_terms(paste0(name, "_robust"), terms, b, robust)
    keep(paste0(name, "_robust"), loglik = sum(weights * loglik(b)))
    keep_terms(paste0(name, "_clustered"), terms, b, bread %*% by_cluster(scores, cluster) %*% bread)
  }
  list(b = b, v = bread)
}
keep_null <- function(model, fit, null) keep(model, lr_chi2 = 2 * c(logLik(fit) - logLik(null)))

# Ordered logit and probit.
s <- complete("rating", "x", "d")
s$rating <- ordered(s$rating, c("low", "fair", "good", "high"))
for (link in c("logit", "probit")) {
  cdf <- if (link == "logit") plogis else pnorm
  fit <- function(w) clm(rating ~ x + d, data = cbind(s, own = w), weights = own, link = link, gradTol = 1e-11)
  chance <- function(b, level, x = s$x) {
    cuts <- c(-Inf, b[3:5], Inf)
    cdf(cuts[level + 1] - b[1] * x - b[2] * s$d) - cdf(cuts[level] - b[1] * x - b[2] * s$d)
  }
  model <- paste0("ordered_", link)
  m <- keep_likelihood(model, c("x", "d", paste0("cut", 1:3)), function(w) coef(fit(w))[c(4, 5, 1:3)],
                       function(b) log(chance(b, as.integer(s$rating))), s$w, s$firm)
  keep_null(model, fit(1), clm(rating ~ 1, data = s))
  for (level in 1:4) {
    slope <- function(b) mean(chance(b, level, s$x + 1e-4) - chance(b, level, s$x - 1e-4)) / 2e-4
    keep_delta(model, paste0(levels(s$rating)[level], ":ape:x"), slope, m$b, m$v)
  }
}

# Multinomial logit, with car as the base.
s <- complete("mode", "x", "d")
s$mode <- relevel(factor(s$mode), "car")
fit <- function(w) multinom(mode ~ x + d, cbind(s, own = w), own, reltol = 1e-16, trace = FALSE)
chances <- function(b, d = s$d) proportions(exp(cbind(0, cbind(1, s$x, d) %*% matrix(b, 3))), 1)
m <- keep_likelihood("multinomial", outer(c("Intercept", "x", "d"), c("bus", "train"), \(a, b) paste0(b, ":", a)),
                     function(w) c(t(coef(fit(w)))),
                     function(b) log(chances(b)[cbind(seq_len(nrow(s)), s$mode)]), s$w, s$firm)
keep_null("multinomial", fit(1), multinom(mode ~ 1, s, reltol = 1e-16, trace = FALSE))
keep_delta("multinomial", "car:ape:d", function(b) mean((chances(b, 1) - chances(b, 0))[, 1]), m$b, m$v)

# Negative binomial, with an offset.
s <- complete("visits", "x", "d")
tight <- glm.control(1e-13, 200)
fit <- function(w) glm.nb(visits ~ x + d + offset(exposure), cbind(s, own = w), own, control = tight)
mu <- function(b) exp(b[1] + b[2] * s$x + b[3] * s$d + s$exposure)
m <- keep_likelihood("negative_binomial", c("Intercept", "x", "d", "alpha"),
                     function(w) with(fit(w), c(coefficients, 1 / theta)),
                     function(b) dnbinom(s$visits, 1 / b[4], mu = mu(b), log = TRUE), s$w, s$firm)
keep_null("negative_binomial", fit(1), glm.nb(visits ~ offset(exposure), s, control = tight))
keep_delta("negative_binomial", "ape:x", function(b) mean(mu(b)) * b[2], m$b, m$v)
poisson <- glm(visits ~ x + d + offset(exposure), "poisson", s, control = tight)
keep("negative_binomial", "lr_poisson/statistic" = 2 * c(logLik(fit(1)) - logLik(poisson)))

# Tobit, with both limits.
s <- complete("y", "x", "d")
s$seen <- pmin(pmax(s$y, 0), 3)
control <- survreg.control(rel.tolerance = 1e-13)
fit <- function(w) tobit(seen ~ x + d, 0, 3, data = cbind(s, own = w), weights = own, control = control)
index <- function(b) b[1] + b[2] * s$x + b[3] * s$d
m <- keep_likelihood("tobit", c("Intercept", "x", "d", "sigma"), function(w) with(fit(w), c(coefficients, scale)),
  function(b) log(ifelse(s$seen == 0, pnorm(0, index(b), b[4]),
                  ifelse(s$seen == 3, pnorm(index(b), 3, b[4]), dnorm(s$seen, index(b), b[4])))), s$w, s$firm)
keep_null("tobit", fit(1), tobit(seen ~ 1, 0, 3, data = s, control = control))
keep_delta("tobit", "ape:x", function(b) b[2] * mean(pnorm(3, index(b), b[4]) - pnorm(0, index(b), b[4])), m$b, m$v)
keep("tobit", n_left_censored = sum(s$seen == 0), n_right_censored = sum(s$seen == 3))
density <- function(y) dnorm(y, sum(m$b[1:3]), m$b[4])
keep("tobit_truncated", "at_one/estimate" = integrate(\(y) y * density(y), 0, 3)$value / integrate(density, 0, 3)$value)

# Fractional logit and probit, of a share with many zeros and ones.
s <- complete("y", "x", "d")
s$share <- pmin(pmax(s$y / 3, 0), 1)
for (link in c("logit", "probit")) {
  family <- quasibinomial(link)
  fit <- function(w) glm(share ~ x + d, family, cbind(s, own = w), own, control = glm.control(1e-15, 200))
  mu <- function(b, x = s$x, d = s$d) family$linkinv(b[1] + b[2] * x + b[3] * d)
  quasi <- function(mu) s$share * log(mu) + (1 - s$share) * log(1 - mu)
  model <- paste0("fractional_", link)
  terms <- c("Intercept", "x", "d")
  m <- keep_likelihood(model, terms, function(w) coef(fit(w)), function(b) quasi(mu(b)), s$w, s$firm)
  keep(model, pseudo_r2 = 1 - sum(quasi(mu(m$b))) / sum(quasi(mean(s$share))))
  keep_delta(model, "ape:x", function(b) mean(mu(b, s$x + 1e-4) - mu(b, s$x - 1e-4)) / 2e-4, m$b, m$v)
  keep_delta(model, "ape:d", function(b) mean(mu(b, d = 1) - mu(b, d = 0)), m$b, m$v)
  if (link == "logit") { # glm's expected information is then the observed, so sandwich applies
    weighted <- fit(s$w)
    v <- sandwich::vcovCL(weighted, s$firm, type = "HC0")
    keep_terms("fractional_logit_weighted_clustered", terms, coef(weighted), v)
    keep_delta("fractional_logit_weighted_clustered", "ape:x",
               function(b) b[2] * weighted.mean(mu(b) * (1 - mu(b)), s$w), unname(coef(weighted)), v)
    keep_terms("fractional_logit_hc3", terms, m$b, sandwich::vcovHC(fit(1), "HC3"))
  }
}

# Conditional logit. survival's exact method takes no weights, so that fit maximises the sum below.
s <- complete("chosen", "x", "d")
groups <- Filter(function(g) length(unique(g$chosen)) > 1, split(s, s$firm))
loglik <- function(b) vapply(groups, function(g) {
  index <- b[1] * g$x + b[2] * g$d
  sum(index * g$chosen) - log(sum(exp(combn(index, sum(g$chosen), sum))))
}, 0)
plain <- clogit(chosen ~ x + d + strata(firm), s, eps = 1e-11)
fit <- function(w) {
  b <- coef(plain)
  total <- function(b) sum(w * loglik(b))
  if (any(w != 1)) for (step in 1:5) b <- b - solve(hessian(total, b), grad(total, b))
  b
}
first <- do.call(rbind, lapply(groups, head, 1))
m <- keep_likelihood("conditional_logit", c("x", "d"), fit, loglik, first$firm_w, first$region)
keep("conditional_logit", lr_chi2 = 2 * diff(plain$loglik), n_groups = length(groups), n = sum(sapply(groups, nrow)))

# Heckman's two steps, with the covariance of Greene (1981) and that of the stacked moments.
s <- complete("works", "x", "z1")
s <- s[s$works == 0 | complete.cases(s[c("wage", "d")]), ]
probit <- glm(works ~ x + z1, binomial("probit"), s, control = tight)
z <- model.matrix(probit)
seen <- s$works == 1
regressors <- function(g) cbind(1, s$x, s$d, dnorm(z %*% g) / pnorm(z %*% g))[seen, ]
g <- coef(probit)
x <- regressors(g)
second <- lm.fit(x, s$wage[seen])
b <- coef(second)
delta <- x[, 4] * (x[, 4] + drop(z %*% g)[seen])
sigma <- sqrt(mean(second$residuals^2) + b[[4]]^2 * mean(delta))
rho <- b[[4]] / sigma
v_probit <- solve(-hessian(function(g) sum(pnorm((2 * s$works - 1) * z %*% g, log.p = TRUE)), g))
link <- crossprod(x * delta, z[seen, ])
middle <- crossprod(x * (1 - rho^2 * delta), x) + rho^2 * link %*% v_probit %*% t(link)
terms <- c("Intercept", "x", "d", "mills")
keep_terms("heckman", terms, b, sigma^2 * solve(crossprod(x)) %*% middle %*% solve(crossprod(x)))
keep_terms("heckman:selection", c("Intercept", "x", "z1"), g, v_probit)
keep("heckman", n = nrow(s), n_selected = sum(seen), sigma = sigma, rho = rho)
moments <- function(both) {
  sign <- 2 * s$works - 1
  index <- drop(z %*% both[1:3])
  outcome <- matrix(0, nrow(s), 4)
  outcome[seen, ] <- regressors(both[1:3]) * drop(s$wage[seen] - regressors(both[1:3]) %*% both[4:7])
  cbind(z * sign * dnorm(index) / pnorm(sign * index), outcome)
}
bread <- solve(jacobian(function(both) colSums(moments(both)), c(g, b)))
for (name in c("robust", "clustered")) {
  v <- bread %*% by_cluster(moments(c(g, b)), if (name == "robust") seq_along(seen) else s$firm) %*% t(bread)
  keep_terms(paste0("heckman_", name), terms, b, v[4:7, 4:7])
  keep_terms(paste0("heckman_", name, ":selection"), c("Intercept", "x", "z1"), g, v[1:3, 1:3])
}

# Panels. On unbalanced data plm weights the variances differently from xtreg, whose are built here.
s <- complete("y", "x", "d")
panel <- pdata.frame(s, c("firm", "year"))
terms <- c("Intercept", "x", "d", "size")
within <- plm(y ~ x + d, panel, model = "within")
between <- plm(y ~ x + d + size, panel, model = "between")
keep_terms("between", terms, coef(between), vcov(between))
keep("between", r2 = r.squared(between), n = nrow(s), n_groups = nobs(between))
means <- lm(y ~ x + d + size, aggregate(cbind(y, x, d, size) ~ firm + region, s, mean))
keep_terms("between_robust", terms, coef(means), vcovHC(means, "HC1"))
noise <- deviance(within) / df.residual(within)
effect <- deviance(between) / df.residual(between) - noise * mean(1 / table(s$firm))
theta <- 1 - sqrt(noise / (ave(s$y, s$firm, FUN = length) * effect + noise))
less <- function(v) v - theta * ave(v, s$firm)
gls <- lm(less(y) ~ 0 + I(1 - theta) + less(x) + less(d) + less(size), s)
keep_terms("random_effects", terms, coef(gls), vcov(gls))
keep_terms("random_effects_robust", terms, coef(gls), vcovCL(gls, s$firm, "HC1"))
keep_terms("random_effects_clustered", terms, coef(gls), vcovCL(gls, s$region, "HC1"))
fitted <- drop(cbind(1, s$x, s$d, s$size) %*% coef(gls))
keep("random_effects", sigma_u = sqrt(effect), sigma_e = sqrt(noise), overall_r2 = cor(fitted, s$y)^2,
     within_r2 = cor(fitted - ave(fitted, s$firm), s$y - ave(s$y, s$firm))^2,
     between_r2 = cor(tapply(fitted, s$firm, mean), tapply(s$y, s$firm, mean))^2)
changes <- data.frame(lapply(c(y = "y", x = "x", d = "d"), \(v) as.numeric(diff(panel[[v]], shift = "time"))),
                      w = as.numeric(panel$w), firm = as.character(panel$firm))
fd <- lm(y ~ x + d, changes)
keep_terms("first_difference", terms[1:3], coef(fd), vcov(fd))
keep("first_difference", n = nobs(fd), r2 = summary(fd)$r.squared)
fd <- lm(y ~ 0 + x + d, changes, weights = w)
keep_terms("first_difference_weighted_clustered", terms[2:3], coef(fd), vcovCL(fd, ~firm, "HC1"))

# LIML and two-step GMM from their textbook formulas, without small-sample factors.
s <- complete("y", "x", "z1")
terms <- c("Intercept", "x", "p")
for (weighted in c(FALSE, TRUE)) {
  root <- if (weighted) sqrt(s$w / mean(s$w)) else 1
  y <- root * s$y
  x <- root * cbind(1, s$x, s$p)
  z <- root * cbind(1, s$x, s$z1, s$z2, s$z3)
  name <- function(...) paste(c(..1, if (weighted) "weighted", c(...)[-1]), collapse = "_")
  left <- function(columns, on) lm.fit(on, columns)$residuals
  both <- cbind(y, x[, 3])
  kappa <- min(eigen(solve(crossprod(left(both, z)), crossprod(left(both, x[, 1:2]))))$values)
  bread <- solve(crossprod(x - kappa * left(x, z), x))
  b <- drop(bread %*% crossprod(x - kappa * left(x, z), y))
  e <- drop(y - x %*% b)
  keep_terms(name("liml"), terms, b, bread * mean(e^2))
  keep(name("liml"), kappa = kappa, "overid/statistic" = nrow(s) * (kappa - 1))
  for (errors in c("robust", "clustered")) {
    meat <- function(scores) crossprod(if (errors == "robust") scores else rowsum(scores, s$firm))
    keep_terms(name("liml", errors), terms, b, bread %*% meat((x - left(x, z)) * e) %*% bread)
    weight <- solve(meat(z * residuals(ivreg(y ~ 0 + x | 0 + z))))
    combined <- z %*% weight %*% crossprod(z, x)
    inverse <- solve(crossprod(combined, x))
    second <- drop(inverse %*% crossprod(combined, y))
    u <- drop(y - x %*% second)
    keep_terms(name("gmm", errors), terms, second, inverse %*% meat(combined * u) %*% inverse)
    keep(name("gmm", errors), "overid/statistic" = drop(crossprod(u, z) %*% weight %*% crossprod(z, u)))
    if (!weighted) keep_terms(name("gmm", errors, "ivreg2"), terms, second, inverse)
  }
}

writeLines(c("key,value", sprintf("%s,%.11g", names(kept), kept)), "fits.csv")
