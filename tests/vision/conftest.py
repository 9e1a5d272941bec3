import pytest


@pytest.fixture(scope="session")
def tiny_detr(tmp_path_factory):
    """A folder with an untrained DETR, in which every query is a person."""
    import torch
    from transformers import DetrConfig, DetrForObjectDetection, ResNetConfig

    torch.manual_seed(0)
    backbone = ResNetConfig(embedding_size=8, hidden_sizes=[8] * 4, depths=[1] * 4)
    layers = {"encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 8, "decoder_ffn_dim": 8}
    names = {0: "person", 1: "sports ball"}
    config = DetrConfig(
        backbone_config=backbone, d_model=32, num_queries=5, id2label=names, **layers
    )
    folder = tmp_path_factory.mktemp("detr")
    DetrForObjectDetection(config).save_pretrained(folder)
    return folder
