# The inputs and parameters that depend on the study: the project itself, or an experiment.

from whodunk.vision.detection.settings import SHIPPED


def detector_files(model):
    """The input that holds a detector's weights, and a function for the parameter that stamps it."""
    if model.endswith(".safetensors"):
        return [Path(model).expanduser()], model_file(Path(model).expanduser())
    # The shipped one is covered by the digest of the code.
    return [] if model == SHIPPED else [weights(model)], lambda wildcards: {}


DETECTORS = {study: detector_files(each.detect.model) for study, each in STUDIES.configs.items()}


BACKBONES = {
    study: [weights(each.features.backbone)] if each.features.backbone else []
    for study, each in STUDIES.configs.items()
}


def study_features(wildcards):
    return shard_files(STUDIES.stage(wildcards.study, "features"))


def if_finetuned(value, otherwise):
    return lambda wildcards: value if config_of(wildcards).grounding.finetune else otherwise


def finetuning_inputs(wildcards):
    needs = {"frames": shard_files("frames"), "weights": BACKBONES[wildcards.study]}
    return if_finetuned(needs, dict.fromkeys(needs, []))(wildcards)


stamps_of(CONFIG.methods.values())


def method_files(wildcards):
    """Snakemake itself follows a method's file that a rule makes, such as predictions.csv."""
    given = {n: p for n, p in CONFIG.methods.items() if model_file(p)(wildcards)}
    return source_files(given)


def compared_files(wildcards):
    files = {"plans": [f"{R}/{study}grounding/plan.json" for study in STUDIES.named.values()]}
    for number, study in enumerate(STUDIES.named.values()):
        files[f"features_{number}"] = shard_files(STUDIES.stage(study, "features"))
        files[f"gains_{number}"] = [f"{R}/{study}grounding/gains/{v}.h5" for v in CONFIG.compare]
    return files
