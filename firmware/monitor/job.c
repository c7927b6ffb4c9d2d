#include "job.h"

#include "driver.h"
#include "hardware.h"
#include "words.h"

enum {
  // More than the cycles by which the exec phase exceeds OTBN's own count.
  LIMIT_SLACK = 64,
};

uint32_t job_stage[LINK_STAGE_BYTES / 4] __attribute__((section(".noinit")));

// A copy of the request, whose own buffer takes the next one while OTBN executes.
static struct {
  link_job job;
  link_region regions[3 * LINK_MAX_REGIONS];
} current;

static uint32_t exec_start;
static bool app_loaded;
static uint32_t app_hash[LINK_HASH_WORDS];
static uint32_t app_checksum; // so that a host's stale hash cannot run the wrong app

const uint32_t *job_loaded_app(void) {
  return app_loaded ? app_hash : NULL;
}

void job_forget_app(void) {
  app_loaded = false;
}

static region_list segments(void) {
  return (region_list){current.regions, current.job.segment_count};
}

static region_list inputs(void) {
  return (region_list){current.regions + current.job.segment_count, current.job.input_count};
}

static region_list outputs(void) {
  return (region_list){inputs().regions + current.job.input_count, current.job.output_count};
}

static uint32_t total_bytes(region_list list) {
  uint32_t bytes = 0;
  for (uint32_t i = 0; i < list.count; i++) {
    bytes += 4U * list.regions[i].words;
  }
  return bytes;
}

// IMEM ends where DMEM starts, so one lower bound says which memories the regions may be in.
static bool regions_fit(region_list list, uint32_t lowest, uint32_t room) {
  for (uint32_t i = 0; i < list.count; i++) {
    link_region region = list.regions[i];
    if (region.offset % 4 != 0 || region.offset < lowest || region.words == 0 ||
        region.offset + 4U * region.words > OTBN_DMEM + OTBN_DMEM_BUS_BYTES) {
      return false;
    }
  }
  return total_bytes(list) <= room;
}

static link_status accept(const void *body, size_t size) {
  const link_job *job = &current.job;
  if (size < sizeof *job || size > sizeof current) {
    return LINK_BAD_LENGTH;
  }
  copy_words(&current, body, size);
  if (job->segment_count > LINK_MAX_REGIONS || job->input_count > LINK_MAX_REGIONS ||
      job->output_count > LINK_MAX_REGIONS ||
      size != sizeof *job + sizeof(link_region) *
                                (job->segment_count + job->input_count + job->output_count)) {
    return LINK_BAD_LENGTH;
  }
  if (!regions_fit(segments(), OTBN_IMEM, LINK_STAGE_INPUTS - LINK_STAGE_APP) ||
      !regions_fit(inputs(), OTBN_DMEM, LINK_STAGE_BYTES - LINK_STAGE_INPUTS) ||
      !regions_fit(outputs(), OTBN_DMEM, LINK_OUTPUT_BYTES)) {
    return LINK_BAD_ADDRESS;
  }
  if ((job->flags & ~(uint32_t)(LINK_JOB_APP_STAGED | LINK_JOB_FORCE_LOAD)) != 0 ||
      job->write_mode > LINK_WRITE_SHUFFLED || job->cycle_limit == 0 ||
      job->cycle_limit > LINK_MAX_CYCLE_LIMIT ||
      (job->seed[0] | job->seed[1] | job->seed[2] | job->seed[3]) == 0) {
    return LINK_BAD_JOB;
  }
  return LINK_OK;
}

// Each phase is a function of its own, so that the compiler mixes no other work into it.

__attribute__((noinline)) static link_outcome load_app(region_list list, link_result *result) {
  uint32_t start = cycle_count();
  if (!driver_wipe()) {
    return LINK_OTBN_STUCK;
  }
  bool intact = driver_copy_in(list, &job_stage[LINK_STAGE_APP / 4], current.job.app_checksum);
  result->app_load = cycle_count() - start;
  return intact ? LINK_FINISHED : LINK_APP_CORRUPT;
}

__attribute__((noinline)) static link_outcome
write_inputs(region_list list, const crc32_table *table, link_result *result) {
  const uint32_t *words = &job_stage[LINK_STAGE_INPUTS / 4];
  bool intact = true;
  uint32_t start = cycle_count();
  switch (current.job.write_mode) {
  case LINK_WRITE_DMA:
    intact = driver_copy_in(list, words, current.job.input_checksum);
    break;
  case LINK_WRITE_LINEAR:
    driver_write_linear(list, words);
    break;
  case LINK_WRITE_CHECKSUM:
    intact = driver_write_checked(list, words, table);
    break;
  default:
    intact = driver_write_shuffled(list, words, table);
  }
  result->dmem_write = cycle_count() - start;
  return intact ? LINK_FINISHED : LINK_INPUTS_CORRUPT;
}

__attribute__((noinline)) static void execute(void) {
  uint32_t start = cycle_count();
  otbn_write(OTBN_CMD, OTBN_CMD_EXECUTE);
  exec_start = start;
}

__attribute__((noinline)) static void read_back(region_list list, job_answer *answer) {
  uint32_t start = cycle_count();
  answer->result.err_bits = otbn_read(OTBN_ERR_BITS);
  driver_copy_out(list, answer->outputs);
  answer->result.readback = cycle_count() - start;
}

// LINK_FINISHED here means only that nothing has failed yet.
static link_outcome launch(const crc32_table *table, link_result *result) {
  // The reset comes after the seed, so that what it leaves in OTBN's registers repeats too.
  driver_seed(current.job.seed);
  if (!driver_reset()) {
    return LINK_OTBN_STUCK;
  }
  link_outcome outcome = result->app_cached != 0 ? LINK_FINISHED : load_app(segments(), result);
  if (outcome == LINK_FINISHED) {
    outcome = write_inputs(inputs(), table, result);
  }
  if (outcome == LINK_FINISHED) {
    driver_seed(current.job.seed);
    execute();
  }
  return outcome;
}

link_status job_start(const void *body, size_t size, const crc32_table *table, job_answer *answer) {
  link_status status = accept(body, size);
  if (status != LINK_OK) {
    return status;
  }
  bool cached = app_loaded && (current.job.flags & LINK_JOB_FORCE_LOAD) == 0 &&
                app_checksum == current.job.app_checksum &&
                same_words(app_hash, current.job.app_hash, sizeof app_hash);
  if (!cached && (current.job.flags & LINK_JOB_APP_STAGED) == 0) {
    return LINK_NO_APP;
  }
  app_loaded = false; // until the job has ended well
  soc_write(SOC_ERROR_LED, 0);
  clear_words(&answer->result, sizeof answer->result);
  answer->result.app_cached = cached;
  answer->result.outcome = launch(table, &answer->result);
  return LINK_OK;
}

static size_t fail(link_outcome outcome, link_result *result) {
  driver_reset();
  soc_write(SOC_ERROR_LED, 1);
  result->outcome = outcome;
  return sizeof *result;
}

size_t job_poll(job_answer *answer) {
  link_result *result = &answer->result;
  if (result->outcome != LINK_FINISHED) {
    return fail(result->outcome, result);
  }
  uint32_t elapsed = cycle_count() - exec_start;
  uint32_t status = otbn_read(OTBN_STATUS);
  if (status == OTBN_STATUS_LOCKED) {
    return fail(LINK_OTBN_STUCK, result);
  }
  if (status != OTBN_STATUS_IDLE) {
    return elapsed > current.job.cycle_limit + LIMIT_SLACK ? fail(LINK_CYCLE_LIMIT, result) : 0;
  }
  // OTBN's count decides, so that the outcome does not depend on when the monitor looked.
  uint32_t otbn_cycles = otbn_read(OTBN_CYCLES);
  if (otbn_cycles > current.job.cycle_limit) {
    return fail(LINK_CYCLE_LIMIT, result);
  }
  read_back(outputs(), answer);
  result->exec = soc_read(SOC_OTBN_LAST_BUSY) + 1 - exec_start;
  result->otbn_cycles = otbn_cycles;
  result->instructions = otbn_read(OTBN_INSN_CNT);

  app_loaded = result->err_bits == 0;
  copy_words(app_hash, current.job.app_hash, sizeof app_hash);
  app_checksum = current.job.app_checksum;
  soc_write(SOC_ERROR_LED, result->err_bits != 0);
  return sizeof *result + total_bytes(outputs());
}

void job_abort(void) {
  driver_reset();
}
