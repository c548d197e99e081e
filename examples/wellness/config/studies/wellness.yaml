title: The Illinois Workplace Wellness Study
data: data/derived/employees.parquet  # made by workflow/prepare/employees.py
like: stata

samples:
  first_year: period == "first_year"
  longer_run: period == "longer_run"
  invited: period == "first_year" and treat == 1

lists:
  spending: [spend, spendRx, spendOff, spendHosp, nonzero_spend]
  work: [promotion_0616, terminated, sickleave, mgmtsafety, prod_index]
  health: [marathon, gym, everscreen]
  outcomes: ["{spending}", "{work}", "{health}"]

models:
  itt:
    for_each:
      y: "{outcomes}"
      w of y: {spend: covg, spendRx: covg, spendOff: covg, spendHosp: covg,
               sickleave: sickdays_eligible}
    formula: "{y} ~ treat"
    weights: "{w}"
    vcov: robust
    samples: [first_year, longer_run]
  iv: {extends: itt, formula: "{y} ~ [participant ~ treat]", samples: first_year}
  ols: {extends: itt, formula: "{y} ~ participant", samples: invited}
  adjusted:                           # not in the authors' tables
    extends: ols
    for_each:
      y: [spend, sickleave, marathon, gym, everscreen]
      w of y: {spend: covg, sickleave: sickdays_eligible}
    formula: "{y} ~ participant + {y}_before"
  # The tables do not show these survey answers, but they count in the families below.
  job_survey:
    extends: itt
    weights:
    for_each:
      y: [sickdays, hrsworked50, jobsatisf1, jobsatisf2, happywork, presenteeism, productive,
          promotion, jobsearch1, jobsearch2]
  health_survey:
    extends: job_survey
    for_each:
      y: [active, active_try, cursmk, drink, drinkhvy, chronic, health1, health2, problems, energy,
          ehealth, overweight, badhealth, sedentary]

families:
  spending:
    <<: &family
      for_each: {t: [first_year, longer_run]}
      terms: treat
      method: westfall_young
    fits: ["itt@spend/{t}", "itt@spendRx/{t}", "itt@spendOff/{t}", "itt@spendHosp/{t}",
           "itt@nonzero_spend/{t}"]
  job_records:
    <<: *family
    fits: ["itt@promotion_0616/{t}", "itt@terminated/{t}", "itt@sickleave/{t}"]
  job_survey: {<<: *family, fits: ["itt@mgmtsafety/{t}", "job_survey/{t}"]}
  productivity: {<<: *family, fits: "itt@prod_index/{t}"}
  health_records: {<<: *family, fits: ["itt@marathon/{t}", "itt@gym/{t}"]}
  health_survey: {<<: *family, fits: ["itt@everscreen/{t}", "health_survey/{t}"]}

claims:
  The offer raises screening and the belief in management: >
    max(`itt@everscreen/first_year/treat/p_westfall_young`,
        `itt@mgmtsafety/first_year/treat/p_westfall_young`) < 0.05
  Given the baseline, participants still run and use the gym more: >
    min(`adjusted@gym/invited/participant/ci_low`, `adjusted@marathon/invited/participant/ci_low`) > 0

tables:
  balance:
    kind: balance
    title: Means at baseline (the authors' Table 1a)
    by: treat
    statistics: n
    panels:
      - title: A. Stratification variables
        data: data/external/participation.dta
        variables: [male, age50, age37_49, white, salaryQ1, salaryQ2, salaryQ3, faculty, AP]
      - title: B. The 2016 survey
        data: data/external/online_surveys.dta
        variables: [everscreen_0716, active_0716, active_try_0716, cursmk_0716, othersmk_0716,
                    formsmk_0716, drink_0716, drinkhvy_0716, chronic_0716, health1_0716,
                    health2_0716, problems_0716, energy_0716, ehealth_0716, overweight_0716,
                    badhealth_0716, sedentary_0716, druguse_0716, physician_0716, hospital_0716,
                    sickdays_0716, hrsworked50_0716, jobsatisf1_0716, jobsatisf2_0716,
                    mgmtsafety_0716]
  itt:
    kind: outcomes
    title: The effects of being offered the programme (the authors' Table 3)
    columns: itt
    term: treat
    below: [se, p_westfall_young]
    panels: &panels
      - {title: A. Medical spending, rows: "{spending}"}
      - {title: B. Employment and productivity, rows: "{work}"}
      - {title: C. Health and behaviour, rows: "{health}"}
  participation:
    kind: outcomes
    title: The effects of taking part, in the first year (the authors' Table 4)
    columns: [iv, ols]
    term: participant
    statistics: n
    panels: *panels
  adjusted:
    kind: outcomes
    title: Participants and non-participants, given the same outcome before the programme
    columns: [iv, ols, adjusted]
    rows: [spend, sickleave, marathon, gym, everscreen]
    term: participant
    statistics: n

labels:
  iv: Experimental (IV)
  ols: Observational (OLS)
  adjusted: OLS, given baseline
  first_year: First year
  longer_run: Longer run
  invited: Treatment group
  treat: Offer
  participant: Participation
  covg: Months of insurance
  sickdays_eligible: Days eligible for sick leave
  treat=0: Control
  treat=1: Treatment
  male: Male
  age50: Aged 50 or over
  age37_49: Aged 37 to 49
  white: White
  salaryQ1: Salary in the bottom quarter
  salaryQ2: Salary in the second quarter
  salaryQ3: Salary in the third quarter
  faculty: Faculty
  AP: Academic staff
  spend: Total spending ($ a month)
  spendRx: Drug spending
  spendOff: Office spending
  spendHosp: Hospital spending
  nonzero_spend: Any spending
  promotion_0616: Promoted
  terminated: Job terminated
  sickleave: Sick leave (days a year)
  mgmtsafety: Management puts priority on health
  prod_index: Productivity index
  marathon: Ran a marathon, 10K or 5K
  gym: Gym visits (days a year)
  everscreen: Ever screened
