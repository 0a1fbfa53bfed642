/* The game's jobs, with their roles and their names in each language. */
#ifndef TX_STATE_JOBS_H
#define TX_STATE_JOBS_H

#include "base/str.h"

enum tx_role_flag {
    TX_TANK = 1 << 0,
    TX_HEALER = 1 << 1,
    TX_DPS = 1 << 2,
    TX_CRAFTER = 1 << 3,
    TX_GATHERER = 1 << 4,
    TX_MELEE = 1 << 5,
    TX_RANGED = 1 << 6
};

typedef struct tx_role {
    const char *name, *subrole;
    int id;
    int flags;
} tx_role;

/* A digit is the length of an abbreviation. TCN is traditional Chinese. */
typedef enum tx_job_name {
    TX_JOB_EN3,
    TX_JOB_EN,
    TX_JOB_DE,
    TX_JOB_FR,
    TX_JOB_JP,
    TX_JOB_KR,
    TX_JOB_CN,
    TX_JOB_TCN,
    TX_JOB_CN1,
    TX_JOB_CN2,
    TX_JOB_JP1,
    TX_JOB_TCN1,
    TX_JOB_TCN2,
    TX_JOB_NAME_COUNT
} tx_job_name;

typedef struct tx_job {
    const tx_role *role;
    const char *names[TX_JOB_NAME_COUNT];
} tx_job;

/* The job "None" for an ID that the table lacks. */
const tx_job *tx_job_of(double id);

/* The ID of the job with that ID, name or abbreviation, in any case; or -1. */
int tx_find_job(const tx_services *services, tx_str key);

#endif
